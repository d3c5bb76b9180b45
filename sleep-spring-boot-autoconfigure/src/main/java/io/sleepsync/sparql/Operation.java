package io.sleepsync.sparql;

import org.apache.jena.update.Update;

/**
 * One operation of an update request.
 *
 * @param base the BASE declaration that holds for it, or empty
 */
record Operation(Update update, Source source, String base) {

    /**
     * An operation as its author wrote it.
     *
     * @param declarations the BASE and PREFIX declarations in front of it, which later operations need too
     * @param repeatable whether it gives the same triples whenever it runs on the same data
     */
    record Source(String declarations, String text, boolean repeatable, boolean callsService) {}
}
