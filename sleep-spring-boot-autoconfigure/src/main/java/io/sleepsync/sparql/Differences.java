package io.sleepsync.sparql;

import java.util.Collection;
import org.apache.jena.sparql.core.Quad;

/** The quads that an update inserts and deletes. */
record Differences(Collection<Quad> inserts, Collection<Quad> deletes) {

    boolean isEmpty() {
        return inserts.isEmpty() && deletes.isEmpty();
    }
}
