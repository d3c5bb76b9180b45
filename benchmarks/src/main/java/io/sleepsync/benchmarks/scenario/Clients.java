package io.sleepsync.benchmarks.scenario;

import io.sleepsync.ChangePage;
import io.sleepsync.SleepClient;
import io.sleepsync.benchmarks.model.Dog;
import io.sleepsync.benchmarks.report.Unit;
import io.sleepsync.benchmarks.rig.App;
import io.sleepsync.benchmarks.rig.Bench;
import io.sleepsync.benchmarks.rig.Clock;
import io.sleepsync.benchmarks.rig.Http;
import io.sleepsync.benchmarks.rig.Samples;
import io.sleepsync.benchmarks.rig.Writer;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.util.Assert;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The same clients reading from us and from CouchDB. */
final class Clients {

    private static final int BATCH = 100;

    private Clients() {}

    static void run(Bench bench) throws Exception {
        int rows = Math.max(BATCH, bench.scaled(5000));
        App app = bench.app(bench.postgres(), Dog.class).start();
        new Writer(app, Dog::of).load(rows);
        app.drain("/dogs");
        String ours = app.url("/dogs/_sync/db");
        String couch = bench.couch().load(rows).url("");
        String documents = Bench.count(rows) + " documents";

        compare(
                bench,
                "`_bulk_get` of 100 documents",
                bench.rounds(100, 50).of(() -> bulkGet(ours), () -> bulkGet(couch)));
        compare(
                bench,
                "`SleepClient` reading " + documents,
                bench.rounds(2, 3).of(() -> sleepClient(app.url("/dogs"), rows), () -> sleepClient(couch, rows)));
        compare(
                bench,
                "PouchDB's first sync of " + documents,
                bench.rounds(3, 3).of(() -> pouch(ours, rows), () -> pouch(couch, rows)));
    }

    private static void compare(Bench bench, String work, List<Samples> times) {
        bench.figure(work, Unit.MILLIS, times.get(0).median())
                .beside("CouchDB", times.get(1).median())
                .noTarget();
    }

    /** Asks for the dogs 1 to 100, as replicators do. */
    static double bulkGet(String database) throws Exception {
        String wanted = IntStream.rangeClosed(1, BATCH)
                .mapToObj(id -> "{\"id\":\"" + id + "\"}")
                .collect(Collectors.joining(",", "{\"docs\":[", "]}"));
        long start = System.nanoTime();
        byte[] answer = Http.send("POST", database + "/_bulk_get?revs=true&latest=true", wanted);
        double millis = Clock.millisSince(start);
        Assert.state(JsonMapper.shared().readTree(answer).findValues("ok").size() == BATCH, "Documents are missing");
        return millis;
    }

    static double sleepClient(String feed, int rows) throws Exception {
        return readPages(SleepClient.builder(feed).build(Dog.class)::read, rows);
    }

    /** Pages through a feed of that many rows, and returns the milliseconds. */
    static double readPages(Function<String, ChangePage<?>> pages, int rows) throws Exception {
        return Clock.millis(() -> {
            String since = "0";
            for (int read = 0; read < rows; ) {
                ChangePage<?> page = pages.apply(since);
                Assert.state(!page.changes().isEmpty(), "The feed ends early");
                read += page.changes().size();
                since = page.lastSeq();
            }
        });
    }

    private static double pouch(String database, int rows) throws Exception {
        Process node = new ProcessBuilder("node", "benchmarks/pouchdb/first-sync.js", database)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        JsonNode result = JsonMapper.shared().readTree(node.getInputStream().readAllBytes());
        Assert.state(node.waitFor() == 0 && result.get("written").asInt() == rows, "PouchDB did not copy all");
        return result.get("millis").asDouble();
    }
}
