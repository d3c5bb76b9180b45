package io.sleepsync.hosts;

import static io.sleepsync.hosts.Checks.TOMBSTONE;
import static io.sleepsync.hosts.Checks.awaitFeed;
import static io.sleepsync.hosts.Checks.eventually;
import static io.sleepsync.hosts.Checks.refusal;
import static io.sleepsync.hosts.Checks.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.Change;
import io.sleepsync.DocumentMapper;
import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.OnBothDatabases;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hibernate.annotations.BatchSize;
import org.hibernate.annotations.TenantId;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.junit.jupiter.api.Test;
import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/** Tenants in shared tables. Products are common to all; orders and reviews belong to one. */
class TenantsTest {

    @OnBothDatabases
    void eachTenantSeesWhatTheAppWouldShowIt(Db db) {
        try (TestApp app = TestApp.on(db)
                .with(Tenants.class, Documents.class, Product.class, Review.class, Order.class, Line.class)
                .properties("spring.jpa.open-in-view=false")
                .start()) {
            // One commit, so that the publisher meets both tenants in one batch.
            app.database().outside().execute("""
                    begin;
                    insert into product (id) values (1);
                    insert into review (id, tenant, product_id) values (11, 'a', 1), (12, 'b', 1);
                    insert into orders (id, tenant, product_id) values (1, 'a', 1), (2, 'b', 1);
                    insert into line (id, tenant, order_id) values (21, 'a', 1), (22, 'b', 2);
                    commit""");
            app.feed(Order.class).scan();
            app.feed(Product.class).scan();

            String ofB = "{'reviews':[12],'lines':[22],'orders':1}";
            awaitOrders(app, "a", Map.of("1", "{'reviews':[11],'lines':[21],'orders':1}"));
            awaitOrders(app, "b", Map.of("2", ofB));
            awaitOrders(app, "c", Map.of());
            assertThat(app.get("/orders/_sync/db/1", "Tenant", "b").statusCode())
                    .isEqualTo(404);
            assertThat(app.get("/orders/_changes").statusCode()).isEqualTo(403);
            // Everybody reads this feed, so it has no tenant's rows in it.
            awaitFeed(app, "/products", "1", "{'reviews':0}");

            Tenants.OF_THREAD.set("a");
            try {
                app.tx(entities -> {
                    entities.remove(entities.find(Line.class, 21L));
                    entities.remove(entities.find(Order.class, 1L));
                });
                awaitOrders(app, "a", Map.of("1", TOMBSTONE));
                assertThat(app.feed(Order.class).read("0", 10).changes())
                        .extracting(Change::id)
                        .containsExactly("1");
            } finally {
                Tenants.OF_THREAD.remove();
            }
            awaitOrders(app, "b", Map.of("2", ofB));
        }
    }

    @Test
    void aDocumentMayNotGoFromACommonRowToThoseOfTenants() {
        assertThat(refusal(
                        TestApp.on(Db.H2).withoutWeb().with(Tenants.class, Shelf.class, Review.class, Product.class)))
                .contains("Shelf", "Product.reviews", "@TenantId");
    }

    private static void awaitOrders(TestApp app, String tenant, Map<String, String> expected) {
        eventually(() -> assertThat(rows(app, "/orders", "Tenant", tenant)).isEqualTo(expected));
    }

    static class Tenants implements CurrentTenantIdentifierResolver<String>, HibernatePropertiesCustomizer {
        static final ThreadLocal<String> OF_THREAD = new ThreadLocal<>();

        @Override
        public String resolveCurrentTenantIdentifier() {
            return RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes request
                    ? request.getRequest().getHeader("Tenant")
                    : OF_THREAD.get();
        }

        @Override
        public boolean validateExistingCurrentSessions() {
            return true;
        }

        @Override
        public void customize(Map<String, Object> properties) {
            properties.put("hibernate.tenant_identifier_resolver", this);
        }
    }

    record OrderDto(List<Long> reviews, List<Long> lines, long orders) {}

    static class Documents {
        @Bean
        DocumentMapper<Order> orders(EntityManager entities) {
            return order -> new OrderDto(
                    entities.createQuery("select id from Review where product = :it", Long.class)
                            .setParameter("it", order.product)
                            .getResultList(),
                    order.lines.stream().map(line -> line.id).toList(),
                    Stream.of(1L, 2L)
                            .filter(id -> entities.find(Order.class, id) != null)
                            .count());
        }

        @Bean
        DocumentMapper<Product> products(EntityManager entities) {
            return product -> Map.of(
                    "reviews",
                    entities.createQuery("from Review", Review.class)
                            .getResultList()
                            .size());
        }
    }

    @Entity(name = "Product")
    @Syncable
    static class Product {
        @Id
        long id;

        @OneToMany(mappedBy = "product")
        List<Review> reviews;
    }

    @Entity(name = "Review")
    static class Review {
        @Id
        long id;

        @TenantId
        String tenant;

        @ManyToOne(fetch = FetchType.LAZY)
        Product product;
    }

    @Entity(name = "Order")
    @Table(name = "orders")
    @Syncable(embeds = "product")
    static class Order {
        @Id
        long id;

        @TenantId
        String tenant;

        @ManyToOne
        Product product;

        /** Not in {@code embeds}, so Hibernate loads those of several orders at once. */
        @OneToMany(mappedBy = "order")
        @BatchSize(size = 10)
        List<Line> lines;
    }

    @Entity(name = "Line")
    static class Line {
        @Id
        long id;

        @TenantId
        String tenant;

        @ManyToOne(fetch = FetchType.LAZY)
        Order order;
    }

    @Entity(name = "Shelf")
    @Syncable(embeds = "product.reviews")
    static class Shelf {
        @Id
        long id;

        @ManyToOne
        Product product;
    }
}
