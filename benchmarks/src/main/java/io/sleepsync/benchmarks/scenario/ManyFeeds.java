package io.sleepsync.benchmarks.scenario;

import io.sleepsync.Syncable;
import io.sleepsync.benchmarks.model.DogFields;
import io.sleepsync.benchmarks.report.Unit;
import io.sleepsync.benchmarks.rig.App;
import io.sleepsync.benchmarks.rig.Bench;
import io.sleepsync.benchmarks.rig.Clock;
import io.sleepsync.benchmarks.rig.Database;
import io.sleepsync.benchmarks.rig.Samples;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.description.annotation.AnnotationDescription;
import net.bytebuddy.description.modifier.Visibility;
import net.bytebuddy.dynamic.loading.ClassLoadingStrategy;

/** What 50 feeds cost at start-up and while nothing happens. */
final class ManyFeeds {

    private static final int FEEDS = 50;

    private ManyFeeds() {}

    static void run(Bench bench) throws Exception {
        Class<?>[] entities = new Class<?>[FEEDS];
        for (int n = 0; n < FEEDS; n++) {
            entities[n] = entity(n);
        }
        Database database = bench.postgres();
        bench.app(database, entities).start().close();
        List<Samples> starts = bench.rounds(0, 3)
                .of(
                        () -> startUp(() -> bench.app(database, entities).launch()),
                        () -> startUp(() -> bench.app(database, entities).startPlain()));
        bench.figure(
                        "Restart with 50 feeds, in a warm JVM",
                        Unit.MILLIS,
                        starts.get(0).median())
                .beside("plain JPA", starts.get(1).median())
                .noTarget();

        int idleMillis = bench.scaled(4000);
        Idle plain;
        try (App app = bench.app(database, entities).startPlain()) {
            plain = idle(app, idleMillis);
        }
        Idle ours = idle(bench.app(database, entities).start(), idleMillis);
        bench.figure("50 idle feeds, the app's CPU", Unit.PERCENT_OF_CORE, ours.cpu)
                .beside("plain JPA", plain.cpu)
                .noTarget();
        bench.figure("50 idle feeds, database transactions", Unit.PER_SECOND, ours.transactions)
                .noTarget();
    }

    /** Generated, since fifty source files would differ only in a number. */
    private static Class<?> entity(int n) throws IllegalAccessException {
        return new ByteBuddy()
                .subclass(DogFields.class)
                .name(ManyFeeds.class.getPackageName() + ".Breed" + n)
                .annotateType(
                        AnnotationDescription.Builder.ofType(Entity.class).build(),
                        AnnotationDescription.Builder.ofType(Syncable.class)
                                .define("path", "/breed-" + n)
                                .build())
                .defineField("id", long.class, Visibility.PUBLIC)
                .annotateField(AnnotationDescription.Builder.ofType(Id.class).build())
                .make()
                .load(ManyFeeds.class.getClassLoader(), ClassLoadingStrategy.UsingLookup.of(MethodHandles.lookup()))
                .getLoaded();
    }

    private static double startUp(Supplier<App> start) {
        long began = System.nanoTime();
        App app = start.get();
        double millis = Clock.millisSince(began);
        app.close();
        return millis;
    }

    private record Idle(double cpu, double transactions) {}

    private static Idle idle(App app, int millis) throws InterruptedException {
        // PostgreSQL reports statistics late, so those of the start-up are let in first.
        Thread.sleep(millis / 2);
        String committed =
                "select xact_commit + xact_rollback from pg_stat_database where datname = current_database()";
        long transactions = app.database().number(committed);
        Map<Long, Long> before = cpuNanosByThread();
        Thread.sleep(millis);
        long nanos = cpuNanosByThread().entrySet().stream()
                .mapToLong(thread -> Math.max(0, thread.getValue() - before.getOrDefault(thread.getKey(), 0L)))
                .sum();
        return new Idle(
                100 * nanos / 1e6 / millis, Clock.perSecond(app.database().number(committed) - transactions, millis));
    }

    /** Leaves out the JIT compiler, which is still busy with the start-up's code. */
    private static Map<Long, Long> cpuNanosByThread() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return Arrays.stream(threads.getAllThreadIds())
                .boxed()
                .collect(Collectors.toMap(id -> id, threads::getThreadCpuTime));
    }
}
