package io.sleepsync.benchmarks.scenario;

import io.sleepsync.benchmarks.model.CompositeDog;
import io.sleepsync.benchmarks.model.Dog;
import io.sleepsync.benchmarks.model.HistoryDog;
import io.sleepsync.benchmarks.model.KennelDog;
import io.sleepsync.benchmarks.model.Owner;
import io.sleepsync.benchmarks.model.OwnerMapper;
import io.sleepsync.benchmarks.model.Pet;
import io.sleepsync.benchmarks.model.UuidDog;
import io.sleepsync.benchmarks.model.XRay;
import io.sleepsync.benchmarks.report.Figure;
import io.sleepsync.benchmarks.report.Unit;
import io.sleepsync.benchmarks.rig.App;
import io.sleepsync.benchmarks.rig.Bench;
import io.sleepsync.benchmarks.rig.Clock;
import io.sleepsync.benchmarks.rig.Database;
import io.sleepsync.benchmarks.rig.Http;
import io.sleepsync.benchmarks.rig.Receiver;
import io.sleepsync.benchmarks.rig.Samples;
import io.sleepsync.benchmarks.rig.Writer;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/** Shapes that the starter is not tuned to, each beside plain JPA or the standard shape. It looks for cliffs. */
final class Wide {

    private static final int WRITERS = 32;

    private record Shape(String title, String path, LongFunction<Object> rows, int count, int perTransaction) {}

    private static final Shape STANDARD = new Shape("Standard rows", "/dogs", Dog::of, 3000, 1000);
    private static final Shape PARTITIONED =
            new Shape("10,000 partitions", "/kennels/1/dogs", KennelDog::of, 3000, 1000);
    private static final Shape HISTORY = new Shape("`history`", "/history-dogs", HistoryDog::of, 3000, 1000);
    private static final List<Shape> SHAPES = List.of(
            new Shape("UUID ids", "/uuid-dogs", UuidDog::of, 3000, 1000),
            new Shape("Composite ids", "/composite-dogs", CompositeDog::of, 3000, 1000),
            new Shape("100 KB documents", "/x-rays", XRay::of, 50, 10),
            new Shape("Collections and embeds", "/owners", Owner::of, 1000, 250),
            HISTORY);
    private static final Class<?>[] CLASSES = {
        Dog.class,
        UuidDog.class,
        CompositeDog.class,
        XRay.class,
        Owner.class,
        Pet.class,
        OwnerMapper.class,
        HistoryDog.class,
        KennelDog.class
    };

    private final Bench bench;
    private final Supplier<Database> databases;
    private final App plain;
    private final App sleep;
    private final Writer plainDogs;
    private final Writer dogs;

    Wide(Bench bench, Supplier<Database> databases) throws Exception {
        this.bench = bench;
        this.databases = databases;
        plain = bench.app(databases.get(), CLASSES).startPlain();
        sleep = bench.app(databases.get(), CLASSES).start();
        plainDogs = new Writer(plain, Dog::of);
        dogs = new Writer(sleep, Dog::of);
    }

    void run() throws Exception {
        plainDogs.load(bench.scaled(20_000));
        dogs.load(bench.scaled(20_000));
        sleep.drain(STANDARD.path);
        write(STANDARD, plainDogs, dogs, sleep, 1);
        read(STANDARD, dogs.inserted());
        for (Shape shape : SHAPES) {
            read(shape, write(shape));
        }
        long inFirstKennel = (write(PARTITIONED) + KennelDog.KENNELS - 1) / KennelDog.KENNELS;
        String partition = sleep.url(PARTITIONED.path + "/_changes?include_docs=true");
        double onePartition = bench.rounds(100, 50).median(() -> Http.readFeed(partition, inFirstKennel));
        bench.figure("10,000 partitions, reading one", Unit.MILLIS, onePartition)
                .noTarget();

        write(
                new Shape(WRITERS + " writers of single rows", "/dogs", Dog::of, 1000, 1),
                plainDogs,
                dogs,
                sleep,
                WRITERS);
        try (App triggers = bench.app(databases.get(), Dog.class)
                .with("sleep.capture.triggers=true")
                .start()) {
            Writer writer = new Writer(triggers, Dog::of);
            write(new Shape("Triggers", "/dogs", Dog::of, 3000, 1000), plainDogs, writer, triggers, 1);
            write(new Shape("Triggers, single rows", "/dogs", Dog::of, 500, 1), plainDogs, writer, triggers, 4);
        }
        consume();
    }

    /** Returns how many rows the feed has afterwards. */
    private long write(Shape shape) throws Exception {
        Writer writer = new Writer(sleep, shape.rows);
        write(shape, new Writer(plain, shape.rows), writer, sleep, 1);
        return writer.inserted();
    }

    private void write(Shape shape, Writer theirs, Writer ours, App app, int threads) throws Exception {
        int runs = shape.count / shape.perTransaction;
        int size = bench.scaled(shape.perTransaction);
        List<Samples> times = bench.rounds(1, 3)
                .of(
                        () -> Clock.millis(() -> {
                            Writer.inParallel(threads, runs, () -> ours.insert(size));
                            app.drain(shape.path);
                        }),
                        () -> Writer.inParallel(threads, runs, () -> theirs.insert(size)));
        long rows = (long) runs * size;
        rate(shape.title + ", inserted and published", rows, times.get(0).median())
                .beside("plain JPA", Clock.perSecond(rows, times.get(1).median()))
                .noTarget();
    }

    private void read(Shape shape, long rows) throws Exception {
        String url = sleep.url(shape.path + "/_changes?include_docs=true&history=" + shape.equals(HISTORY));
        rate(shape.title + ", read", rows, bench.rounds(1, 3).median(() -> Http.readFeed(url, rows)))
                .noTarget();
    }

    /** The standard rows through the other interfaces. */
    private void consume() throws Exception {
        int rows = (int) dogs.inserted();
        double bulkGet = bench.rounds(50, 30).median(() -> Clients.bulkGet(sleep.url("/dogs/_sync/db")));
        bench.figure("`_bulk_get` of 100 documents", Unit.MILLIS, bulkGet).noTarget();
        rate("`SleepClient`", rows, bench.rounds(1, 1).median(() -> Clients.sleepClient(sleep.url("/dogs"), rows)))
                .noTarget();
        rate(
                        "`ChangeFeed.read`",
                        rows,
                        bench.rounds(1, 1)
                                .median(() -> Clients.readPages(
                                        since -> sleep.feed(Dog.class).read(since, 1000), rows)))
                .noTarget();

        Database copy = databases.get();
        try (App replica = Replication.follow(bench, sleep, copy)) {
            String count = "select count(*) from untracked_dog";
            long early = replica.database().number(count);
            double millis = Clock.millis(() -> Clock.await("the replica", () -> copy.number(count) == rows));
            rate("Replication", rows - early, millis).noTarget();
        }

        Receiver receiver = bench.keep(new Receiver("\"seq\":"));
        App app = bench.app(databases.get(), Dog.class)
                .with(receiver.subscription("/dogs", "changes"))
                .start();
        Writer writer = new Writer(app, Dog::of);
        int sent = bench.scaled(5000);
        double millis = bench.rounds(1, 3).median(() -> receiver.arrivals().millisUntil(sent, () -> writer.load(sent)));
        rate("Inserted and delivered to a subscriber", sent, millis).noTarget();
    }

    private Figure rate(String work, long rows, double millis) {
        return bench.figure(work, Unit.PER_SECOND, Clock.perSecond(rows, millis));
    }
}
