package io.sleepsync.jpa;

import io.sleepsync.jpa.RowWriter.Row;
import java.util.List;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.event.service.spi.EventListenerGroups;
import org.hibernate.event.spi.PostDeleteEvent;
import org.hibernate.event.spi.PostDeleteEventListener;
import org.hibernate.event.spi.PostInsertEvent;
import org.hibernate.event.spi.PostInsertEventListener;
import org.hibernate.event.spi.PostUpdateEvent;
import org.hibernate.event.spi.PostUpdateEventListener;

/** Raises Hibernate's events for replicated rows. They give the entity's own feed its exact keys, and run callbacks. */
final class RowEvents {

    private RowEvents() {}

    static void fire(
            List<Row> inserted, List<Row> updated, List<Row> deleted, SharedSessionContractImplementor session) {
        EventListenerGroups listeners = session.getFactory().getEventListenerGroups();
        for (Row row : inserted) {
            listeners.eventListenerGroup_POST_INSERT.fireLazyEventOnEachListener(
                    () -> new PostInsertEvent(
                            row.entity(), row.id(), row.state(), row.writer().persister(), session),
                    PostInsertEventListener::onPostInsert);
        }
        for (Row row : updated) {
            listeners.eventListenerGroup_POST_UPDATE.fireLazyEventOnEachListener(
                    () -> new PostUpdateEvent(
                            row.entity(),
                            row.id(),
                            row.state(),
                            row.writer().persister().getValues(row.stored()),
                            null,
                            row.writer().persister(),
                            session),
                    PostUpdateEventListener::onPostUpdate);
        }
        for (Row row : deleted) {
            listeners.eventListenerGroup_POST_DELETE.fireLazyEventOnEachListener(
                    () -> new PostDeleteEvent(
                            row.entity(), row.id(), row.state(), row.writer().persister(), session),
                    PostDeleteEventListener::onPostDelete);
        }
    }
}
