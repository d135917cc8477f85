# Count with BinBencher what binbencher_counts() counts, in one process for all runs.
#
# Usage: julia --project=ENVIRONMENT --threads=auto binbencher_peer.jl \
#     RESULT RECALL PRECISION REFERENCE RUN...
# Writes a line to RESULT for each run, rank and basis, with the numbers recovered and passing.

using BinBencherBackend: Binning, Reference, n_passing_bins, n_recovered

# Julia would spend longer on compiling this script than on interpreting it.
Base.Experimental.@compiler_options compile = min optimize = 0 infer = false

result, reference, runs = ARGS[1], ARGS[4], ARGS[5:end]
recall, precision = parse(Float64, ARGS[2]), parse(Float64, ARGS[3])

# BinBencher is precompiled for open files and its default thresholds, but not for paths.
truth = Reference(open(reference))
tasks = Task[]
for run in runs
    push!(tasks, Threads.@spawn Binning(open(run), truth))
end

out = open(result, "w")
for (run, task) in zip(runs, tasks), level in 0:length(truth.clades), assembly in (true, false)
    print(out, splitext(basename(run))[1], '\t', level, '\t', assembly ? "assembly" : "genome")
    for count in (n_recovered, n_passing_bins)
        print(out, '\t', count(fetch(task), recall, precision; level, assembly))
    end
    println(out)
end
close(out)
