package org.springframework.samples;

import io.sleepsync.Change;
import io.sleepsync.OnChange;
import io.sleepsync.follow.Kennel.Owner;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A bean in the package of Petclinic and Spring's other sample apps. */
public class SampleIndex {

    public final List<Change<Owner>> changes = new CopyOnWriteArrayList<>();

    @OnChange
    void index(List<Change<Owner>> batch) {
        changes.addAll(batch);
    }
}
