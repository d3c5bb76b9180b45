package io.sleepsync.benchmarks;

import io.sleepsync.benchmarks.report.Recorder;
import io.sleepsync.benchmarks.report.Results;
import io.sleepsync.benchmarks.rig.Bench;
import io.sleepsync.benchmarks.scenario.Scenario;
import java.util.List;

/** The JVM of one scenario, which holds its apps, its embedded peers and its clients. */
public final class ScenarioProcess {

    private ScenarioProcess() {}

    /** Takes the scenario, the run, the ports of PostgreSQL and CouchDB, and then the user's own arguments. */
    public static void main(String[] arguments) throws Exception {
        // Servers that a failure has left running would otherwise keep the JVM alive.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        Scenario scenario = Scenario.valueOf(arguments[0]);
        Options options = Options.parse(List.of(arguments).subList(4, arguments.length));
        Recorder recorder = new Recorder(new Results(options.directory()), arguments[1], scenario.title());
        int postgresPort = Integer.parseInt(arguments[2]);
        int couchPort = Integer.parseInt(arguments[3]);
        try (Bench bench = new Bench(recorder, options.scale(), postgresPort, couchPort, options.settings())) {
            scenario.run(bench);
        }
        System.exit(0);
    }
}
