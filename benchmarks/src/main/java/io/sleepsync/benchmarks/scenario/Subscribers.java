package io.sleepsync.benchmarks.scenario;

import io.sleepsync.benchmarks.model.Dog;
import io.sleepsync.benchmarks.report.Unit;
import io.sleepsync.benchmarks.rig.App;
import io.sleepsync.benchmarks.rig.Arrivals;
import io.sleepsync.benchmarks.rig.Bench;
import io.sleepsync.benchmarks.rig.Clock;
import io.sleepsync.benchmarks.rig.Receiver;
import io.sleepsync.benchmarks.rig.SleepTables;
import io.sleepsync.benchmarks.rig.Writer;

/** Signed delivery of effective differences to one subscriber. */
final class Subscribers {

    private Subscribers() {}

    static void run(Bench bench) throws Exception {
        int rows = bench.scaled(40_000);
        Receiver receiver = bench.keep(new Receiver("\"seq\":"));
        App app = bench.app(bench.postgres(), Dog.class)
                .with(receiver.subscription("/dogs", "changes"))
                .start();
        Writer writer = new Writer(app, Dog::of);
        Arrivals arrivals = receiver.arrivals();
        arrivals.millisUntil(1, () -> writer.insert(1));

        double millis = bench.rounds(1, 3).median(() -> {
            SleepTables.whilePublisherIsHeld(app.database(), () -> writer.load(rows));
            long released = System.nanoTime();
            return (arrivals.awaitTotal(writer.inserted()) - released) / 1e6;
        });
        bench.figure(
                        "Publishing a backlog and delivering it to a subscriber",
                        Unit.PER_SECOND,
                        Clock.perSecond(rows, millis))
                .atLeast(20_000);
        double single = bench.rounds(200, 100).median(() -> arrivals.millisUntil(1, () -> writer.insert(1)));
        bench.figure("Write to a subscriber", Unit.MILLIS, single).under(20);
    }
}
