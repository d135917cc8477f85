"""Files of costs, as Snakemake, GNU time and Nextflow write them."""

SNAKEMAKE = (
    "s\th:m:s\tmax_rss\tmax_vms\tcpu_time\n100\t0:01:40\t30.5\t99\t350\n200\t0:03:20\t40\t99\t450\n"
)
GNU_TIME = """binning: 100%
\tCommand being timed: "tool --x: y"
\tUser time (seconds): 7000.5
\tSystem time (seconds): 0.5
\tElapsed (wall clock) time (h:mm:ss or m:ss): 1:02:03
\tMaximum resident set size (kbytes): 2048
"""
TRACE = """task_id\tname\tstatus\tduration\trealtime\t%cpu\tpeak_rss
1\tMAG:METABAT2 (MEGAHIT-s1)\tFAILED\t9h\t9h\t100.0%\t9 GB
2\tMAG:METABAT2 (MEGAHIT-s1)\tCOMPLETED\t9h\t1m 40s\t200.0%\t1.5 GB
3\tMAG:METABAT2_DEPTHS (MEGAHIT-s1)\tCACHED\t9h\t500ms\t100.0%\t10 MB
4\tMAG:METABAT2 (MEGAHIT-s10)\tCOMPLETED\t9h\t60000\t-\t1048576
5\tMAG:MEGAHIT (s1)\tCOMPLETED\t9h\t5h\t800.0%\t90 GB
"""
