target_sources(martlet_sim PRIVATE
    annotation.c attribute.c buffer.c buffered.c communicator.c completion.c datatype.c environment.c errhandler.c
    error_codes.c generalised.c heap.c info.c intern.c library.c object.c op.c op_kernels.c point_to_point.c probe.c
    rank_set.c status.c type_predefined.c collective/all_to_all.c collective/broadcast.c collective/collective.c
    collective/cube.c collective/direct.c collective/gather.c collective/layout.c collective/reduce.c
    collective/reduce_scatter.c collective/scan.c collective/shift.c collective/tree.c)
