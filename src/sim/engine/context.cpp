#include "sim/engine/context.h"

#include <boost/context/detail/fcontext.hpp>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define FORGET_FRAMES(bottom, bytes) __asan_unpoison_memory_region(bottom, bytes)
#define BEFORE_SWITCH(bottom, bytes) __sanitizer_start_switch_fiber(nullptr, bottom, bytes)
#define AFTER_SWITCH(old_bottom, old_bytes) __sanitizer_finish_switch_fiber(nullptr, old_bottom, old_bytes)
#else
#define FORGET_FRAMES(bottom, bytes) ((void)0)
#define BEFORE_SWITCH(bottom, bytes) ((void)(bottom), (void)(bytes))
#define AFTER_SWITCH(old_bottom, old_bytes) ((void)0)
#endif

namespace fiber = boost::context::detail;

namespace
{
fiber::fcontext_t resumer;
const void *resumer_bottom;
size_t resumer_bytes;
void (*common_entry)();
const context_hooks *running_hooks;

void begin(fiber::transfer_t from)
{
    AFTER_SWITCH(&resumer_bottom, &resumer_bytes);
    resumer = from.fctx;
    running_hooks = nullptr;
    common_entry();
}

void switch_to_resumer()
{
    BEFORE_SWITCH(resumer_bottom, resumer_bytes);
    resumer = fiber::jump_fcontext(resumer, nullptr).fctx;
    AFTER_SWITCH(&resumer_bottom, &resumer_bytes);
}
} // namespace

void *context_create(stack_span stack, void (*entry)())
{
    common_entry = entry;
    return fiber::make_fcontext(stack.bottom + stack.bytes, stack.bytes, begin);
}

void *context_resume(void *context, stack_span stack)
{
    BEFORE_SWITCH(stack.bottom, stack.bytes);
    context = fiber::jump_fcontext(context, nullptr).fctx;
    AFTER_SWITCH(nullptr, nullptr);
    return context;
}

void context_yield()
{
    const context_hooks *own = running_hooks;
    if (!own) {
        switch_to_resumer();
        return;
    }
    own->leave();
    running_hooks = nullptr;
    switch_to_resumer();
    running_hooks = own;
    own->come_back();
}

void context_note_escape()
{
    BEFORE_SWITCH(resumer_bottom, resumer_bytes);
    AFTER_SWITCH(nullptr, nullptr);
    FORGET_FRAMES(resumer_bottom, resumer_bytes);
}

void context_set_hooks(const context_hooks *hooks)
{
    running_hooks = hooks;
}
