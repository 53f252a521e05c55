set(meter_sources
    counter.c meter.c reading.c sources/amd_smi.c sources/cray.c sources/hwmon.c sources/nvml.c sources/perf.c
    sources/powercap.c sources/source.c)

add_library(martlet_energy STATIC ${meter_sources}
    child.c job_meter.c keeper.c modelled.c reading_json.c regions_merge.c rendezvous.c trace.c
    green500/green500.c green500/hpl_log.c green500/power_trace.c green500/timestamp.c
    import/cell.c import/columns.c import/csv.c import/heading.c import/import.c import/json.c import/kernel_tuner.c
    import/likwid.c import/perf_stat.c import/record.c import/runs.c import/sacct.c import/table.c
    model/advice.c model/analysis.c model/forms.c model/kriging.c model/model.c model/surface.c
    sweep/clocks.c sweep/cpufreq.c sweep/journal.c sweep/log.c sweep/plan.c sweep/sweep.c sweep/template.c
    sweep/value_list.c)
target_link_libraries(martlet_energy PUBLIC martlet_node
    PRIVATE PkgConfig::CMINPACK PkgConfig::LAPACKE ${CSV_LIBRARY} ${CMAKE_DL_LIBS})

# The public API for named regions. It brings no MPI into a user's program. api/ installs it.
add_library(martlet-energy SHARED regions.c ${meter_sources}
    ../base/memory.c ../base/record.c ../base/status.c ../base/text_file.c ../base/unit_names.c ../base/units.c
    ../node/cgroup.c)
target_link_libraries(martlet-energy PRIVATE PkgConfig::JANSSON Threads::Threads m ${CMAKE_DL_LIBS})
