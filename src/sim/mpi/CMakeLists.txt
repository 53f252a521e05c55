target_sources(martlet_sim PRIVATE
    annotation.c attribute.c buffer.c buffered.c cartesian.c comm_create.c comm_split.c communicator.c completion.c
    courier.c datatype.c dims.c dist_graph.c environment.c errhandler.c error_codes.c external32.c fortran_handles.c
    generalised.c graph.c group.c group_algebra.c heap.c info.c intercomm.c intern.c library.c name.c object.c op.c
    op_kernels.c pack.c point_to_point.c probe.c rank_set.c status.c topology.c type_array.c type_create.c
    type_fortran.c type_predefined.c type_query.c collective/all_to_all.c collective/broadcast.c
    collective/collective.c collective/cube.c collective/direct.c collective/gather.c collective/layout.c
    collective/neighbour.c collective/reduce.c collective/reduce_scatter.c collective/scan.c collective/shift.c
    collective/terms.c collective/tree.c window/access.c window/active.c window/create.c window/passive.c window/target.c
    window/window.c)
