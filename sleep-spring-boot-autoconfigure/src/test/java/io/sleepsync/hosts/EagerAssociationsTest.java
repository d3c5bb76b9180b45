package io.sleepsync.hosts;

import static io.sleepsync.hosts.Checks.awaitFeed;

import io.sleepsync.DocumentMapper;
import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;

/** The app's code finds in an EAGER association what it always finds there: the entity, not a proxy. */
class EagerAssociationsTest {

    @Test
    void gettersAndMappersSeeFieldsAndSubclassesDeclaredOrNot() {
        try (TestApp app = TestApp.on(Db.H2)
                .with(Payer.class, Firm.class, Invoice.class, Item.class, Folder.class, Documents.class)
                .start()) {
            app.jdbc().execute("""
                    insert into payer (dtype, id, name) values ('Firm', 1, 'Acme');
                    insert into invoice (id, payer_id) values (1, 1);
                    insert into item (id, invoice_id) values (2, 1), (3, 1), (1, 1);
                    insert into folder (id, name, parent_id) values (3, 'top', null), (2, 'middle', 3), (1, 'low', 2)""");
            awaitFeed(app, "/invoices", "1", "{'items':[1,2,3],'payer':'Firm Acme'}");
            awaitFeed(app, "/folders", "1", "{'path':'top/middle/low'}");
            awaitFeed(app, "/folders", "3", "{'path':'top'}");

            app.tx(entities -> entities.find(Folder.class, 1L).name = "lowest");
            awaitFeed(app, "/folders", "1", "{'path':'top/middle/lowest'}");
        }
    }

    static class Documents {
        @Bean
        DocumentMapper<Invoice> invoices() {
            return invoice -> Map.of(
                    "payer",
                    (invoice.payer instanceof Firm ? "Firm " : "") + invoice.payer.name,
                    "items",
                    invoice.items.stream().map(item -> item.id).toList());
        }
    }

    @Entity(name = "Payer")
    static class Payer {
        @Id
        long id;

        String name;

        /** Loading a payer leads back to the invoice, and to the items that we have put in order by then. */
        @OneToMany(mappedBy = "payer", fetch = FetchType.EAGER)
        Set<Invoice> invoices;
    }

    @Entity(name = "Firm")
    static class Firm extends Payer {}

    @Entity(name = "Invoice")
    @Syncable(embeds = "items")
    static class Invoice {
        @Id
        long id;

        @ManyToOne
        Payer payer;

        @OneToMany(mappedBy = "invoice", fetch = FetchType.EAGER)
        Set<Item> items;
    }

    @Entity(name = "Item")
    static class Item {
        @Id
        long id;

        @ManyToOne
        Invoice invoice;
    }

    @Entity(name = "Folder")
    @Syncable
    static class Folder {
        @Id
        private long id;

        private String name;

        @ManyToOne
        private Folder parent;

        public String getPath() {
            String path = name;
            for (Folder above = parent; above != null; above = above.parent) {
                path = above.name + "/" + path;
            }
            return path;
        }
    }
}
