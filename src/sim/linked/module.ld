/* Gathers a module's constructors and destructors where the loader does not look for them. */
EXTERN(martlet_register_module)
SECTIONS
{
    .martlet_calls : ALIGN(8)
    {
        HIDDEN(martlet_constructors = .);
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
        KEEP(*(.init_array))
        HIDDEN(martlet_constructors_end = .);
        HIDDEN(martlet_destructors = .);
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*)))
        KEEP(*(.fini_array))
        HIDDEN(martlet_destructors_end = .);
    }
}
INSERT BEFORE .dynamic;
