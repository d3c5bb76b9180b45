package io.sleepsync.faults;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** What goes wrong. Faults that cost a JVM's start or a time-out of 10 s get a smaller share of a long run. */
enum Fault {
    ROLLING_DEPLOY(0),
    KILL_INSTANCE(4),
    FREEZE_LOCK_HOLDER(3),
    RESTART_POSTGRES(3),
    CRASH_POSTGRES(3),
    EXHAUST_POOL(20),
    DROP_DATABASE_CONNECTIONS(30),
    /** Takes what is left. */
    DROP_HTTP_CONNECTIONS(0);

    private final int percent;

    Fault(int percent) {
        this.percent = percent;
    }

    /** Each fault at least once, in random order. */
    static List<Fault> plan(int count, Random random) {
        List<Fault> plan = new ArrayList<>(List.of(values()));
        for (Fault fault : values()) {
            plan.addAll(Collections.nCopies(Math.max(0, count - values().length) * fault.percent / 100, fault));
        }
        while (plan.size() < count) {
            plan.add(DROP_HTTP_CONNECTIONS);
        }
        Collections.shuffle(plan, random);
        return plan;
    }
}
