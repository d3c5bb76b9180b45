package io.sleepsync.benchmarks;

import io.sleepsync.benchmarks.report.Recorder;
import io.sleepsync.benchmarks.report.Results;
import io.sleepsync.benchmarks.rig.Clock;
import io.sleepsync.benchmarks.rig.CouchServer;
import io.sleepsync.benchmarks.rig.PostgresServer;
import io.sleepsync.benchmarks.scenario.Scenario;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.springframework.util.Assert;

/** Runs the chosen scenarios, each with new servers and a new JVM, so that none can disturb or lose another. */
public final class Benchmarks {

    private static final Duration TIME_LIMIT = Duration.ofMinutes(4);

    private final String run = Instant.now().toString();
    private final List<String> arguments;
    private final Options options;
    private final Results results;

    private Benchmarks(List<String> arguments) {
        this.arguments = arguments;
        this.options = Options.parse(arguments);
        this.results = new Results(options.directory());
    }

    public static void main(String[] arguments) throws IOException {
        if (List.of(arguments).contains("--help")) {
            System.out.println(Options.USAGE);
            return;
        }
        Benchmarks benchmarks;
        try {
            benchmarks = new Benchmarks(List.of(arguments));
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n\n" + Options.USAGE);
            System.exit(2);
            return;
        }
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroy)));
        System.exit(benchmarks.runAll() ? 0 : 1);
    }

    private boolean runAll() throws IOException {
        Files.createDirectories(options.directory());
        boolean allRan = true;
        for (Scenario scenario : options.scenarios()) {
            long start = System.nanoTime();
            try {
                runWithServers(scenario);
            } catch (Exception e) {
                allRan = false;
                new Recorder(results, run, scenario.title()).failure(String.valueOf(e.getMessage()));
            }
            results.render(Scenario.titles());
            System.out.printf("%s took %.0f s%n%n", scenario.title(), Clock.millisSince(start) / 1000);
        }
        if (options.publish()) {
            results.publish(Path.of("docs/performance.md"));
        }
        System.out.println("The latest results of every scenario are in " + results.table());
        return allRan;
    }

    private void runWithServers(Scenario scenario) throws Exception {
        try (CouchServer couch = scenario.needsCouch() ? new CouchServer(file("couchdb.log")) : null;
                EmbeddedPostgres postgres = PostgresServer.start()) {
            Process process = new ProcessBuilder(
                            command(scenario, postgres.getPort(), couch == null ? 0 : couch.awaitPort()))
                    .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                    .redirectError(file(scenario.title() + ".log").toFile())
                    .start();
            boolean ended =
                    process.waitFor((long) (TIME_LIMIT.toSeconds() * Math.max(1, options.scale())), TimeUnit.SECONDS);
            process.destroyForcibly().waitFor();
            Assert.state(ended, "Stopped at the time limit");
            Assert.state(process.exitValue() == 0, "See " + file(scenario.title() + ".log"));
        }
    }

    private List<String> command(Scenario scenario, int postgresPort, int couchPort) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms" + scenario.heap(),
                "-Xmx" + scenario.heap(),
                "-XX:+ExitOnOutOfMemoryError",
                "-Dsun.net.httpserver.nodelay=true"));
        if (options.jfr()) {
            command.add("-Xlog:jfr+startup=off");
            command.add("-XX:FlightRecorderOptions=stackdepth=256");
            command.add("-XX:StartFlightRecording=settings=profile,filename=" + file(scenario.title() + ".jfr"));
        }
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), ScenarioProcess.class.getName()));
        command.addAll(List.of(scenario.name(), run, String.valueOf(postgresPort), String.valueOf(couchPort)));
        command.addAll(arguments);
        return command;
    }

    private Path file(String name) {
        return options.directory().resolve(name);
    }
}
