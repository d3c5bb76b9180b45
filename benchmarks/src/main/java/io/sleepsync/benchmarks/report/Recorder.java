package io.sleepsync.benchmarks.report;

import io.sleepsync.benchmarks.report.Result.Bar;
import io.sleepsync.benchmarks.report.Result.Verdict;
import org.jspecify.annotations.Nullable;

/** Prints and stores the results of one run of one scenario, each as soon as it is known. */
public final class Recorder {

    private final Results results;
    private final String run;
    private final String scenario;

    public Recorder(Results results, String run, String scenario) {
        this.results = results;
        this.run = run;
        this.scenario = scenario;
    }

    public Figure figure(String work, Unit unit, double ours) {
        return new Figure(this, work, unit, ours);
    }

    public void failure(String reason) {
        add(reason, "", "", "", "", Verdict.FAILED, null);
    }

    void add(String work, String ours, String peer, String ratio, String target, Verdict verdict, @Nullable Bar bar) {
        Result result = new Result(run, scenario, work, ours, peer, ratio, target, verdict, bar);
        results.append(result);
        System.out.println(result.markdown());
    }
}
