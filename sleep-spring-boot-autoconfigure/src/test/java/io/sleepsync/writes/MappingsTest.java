package io.sleepsync.writes;

import static org.awaitility.Awaitility.await;

import io.sleepsync.store.FeedCatalog;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.Mirror;
import io.sleepsync.testing.TestApp;
import io.sleepsync.writes.Shop.Account;
import io.sleepsync.writes.Shop.BilledSale;
import io.sleepsync.writes.Shop.Call;
import io.sleepsync.writes.Shop.Coin;
import io.sleepsync.writes.Shop.Customer;
import io.sleepsync.writes.Shop.Fan;
import io.sleepsync.writes.Shop.Fit;
import io.sleepsync.writes.Shop.Flag;
import io.sleepsync.writes.Shop.Invoice;
import io.sleepsync.writes.Shop.Knot;
import io.sleepsync.writes.Shop.Line;
import io.sleepsync.writes.Shop.LineId;
import io.sleepsync.writes.Shop.Product;
import io.sleepsync.writes.Shop.Profile;
import io.sleepsync.writes.Shop.Rating;
import io.sleepsync.writes.Shop.Reading;
import io.sleepsync.writes.Shop.ReadingId;
import io.sleepsync.writes.Shop.Remark;
import io.sleepsync.writes.Shop.Size;
import io.sleepsync.writes.Shop.Sku;
import io.sleepsync.writes.Shop.Visit;
import io.sleepsync.writes.Shop.Vote;
import jakarta.persistence.EntityManager;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uncommon mappings on uncommon database settings. The periodic scan is an hour away. */
class MappingsTest {

    /** More than a scan's first step, so that it has to resume after an id. */
    private static final int MANY = 40;

    private static final String TRIGGERS = "sleep.capture.triggers=true";
    private static final String[] OWN_QUOTED_SCHEMA = {
        "spring.jpa.properties.hibernate.default_schema=Shop",
        "spring.jpa.properties.hibernate.hbm2ddl.create_namespaces=true",
        "spring.jpa.properties.hibernate.globally_quoted_identifiers=true"
    };

    private final SoftAssertions softly = new SoftAssertions();
    private final Map<String, Mirror> clients = new HashMap<>();
    private TestApp app;

    @Test
    void h2AsPostgresWithTriggers() {
        check(h2("mem:mappings;DB_CLOSE_DELAY=-1;MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE")
                .properties(TRIGGERS));
    }

    @Test
    void h2AsMySqlInAFile(@TempDir Path folder) {
        check(h2("file:" + folder.resolve("shop") + ";MODE=MySQL"));
    }

    @Test
    void postgres() {
        check(TestApp.on(Db.POSTGRES));
    }

    @Test
    void postgresInAQuotedSchemaWithTriggers() {
        check(TestApp.on(Db.POSTGRES).properties(OWN_QUOTED_SCHEMA).properties(TRIGGERS));
    }

    private static TestApp.Builder h2(String location) {
        return TestApp.on(new Db.Instance(Db.H2, "jdbc:h2:" + location, "sa"));
    }

    private void check(TestApp.Builder builder) {
        Class<?>[] mapped = Stream.of(Shop.class.getClasses())
                .filter(type -> type.getAnnotations().length > 0)
                .toArray(Class<?>[]::new);
        try (TestApp started = builder.with(mapped).start()) {
            app = started;
            foreignKeysWithSeveralMappings();
            joinTableWithTwoOwners();
            ids();
            values();
            scansFindNothingMore();
            errorWhileLoading();
        }
        softly.assertAll();
    }

    private void foreignKeysWithSeveralMappings() {
        for (long id : List.of(1, 2)) {
            Customer customer = new Customer();
            customer.id = id;
            customer.code = "secret" + id;
            after("/customers", em -> em.persist(customer)).contains(id + "={");
        }
        Invoice invoice = new Invoice();
        invoice.customerId = 1L;
        invoice.total = 5;
        after("/customers", em -> em.persist(invoice)).contains("1={\"invoices\":[{\"total\":5}]");
        after("/customers", em -> em.find(Invoice.class, 0).customerId = 2L)
                .contains("1={\"invoices\":[]", "2={\"invoices\":[{\"total\":5}]");

        Line line = new Line();
        line.id = new LineId(1, 1);
        after("/customers", em -> em.persist(line)).contains("\"lines\":[{\"total\":0}]");

        Call call = new Call();
        after("/customers", em -> {
                    call.customer = em.getReference(Customer.class, 1);
                    em.persist(call);
                })
                .contains("\"calls\":[0]");

        Visit visit = new Visit();
        visit.customerId = 1L;
        after("/customers", em -> em.persist(visit)).contains("\"visits\":[0]");
        after("/customers", em -> em.find(Visit.class, 0).customerId = null).doesNotContain("\"visits\":[0]");
    }

    private void joinTableWithTwoOwners() {
        Fan idol = new Fan();
        idol.id = 1;
        after("/fans", em -> List.of(idol, new Fan()).forEach(em::persist)).contains("1={");
        after("/fans", em -> em.find(Fan.class, 0).idols.add(em.find(Fan.class, 1)))
                .contains("\"idols\":[1]", "\"fans\":[0]");
    }

    private void ids() {
        after("/profiles", em -> {
                    Profile profile = new Profile();
                    profile.customer = em.find(Customer.class, 1);
                    profile.sponsor = em.find(Customer.class, 2);
                    em.persist(profile);
                })
                .contains("1={", "\"customer\":1", "\"sponsor\":2");
        after("/accounts", em -> {
                    Account account = new Account();
                    account.customer = em.find(Customer.class, 1);
                    em.persist(account);
                })
                .contains("\"customer\":1");
        after(
                        "/ratings",
                        em -> IntStream.range(0, MANY).forEach(place -> {
                            Rating rating = new Rating();
                            rating.id.customer = em.find(Customer.class, 1);
                            rating.id.place = place;
                            rating.words.add("good");
                            em.persist(rating);
                        }))
                .contains("[1,39]={", "good")
                .doesNotContain("secret");
        after(
                        "/votes",
                        em -> IntStream.range(0, MANY).forEach(place -> {
                            Vote vote = new Vote();
                            vote.customer = em.find(Customer.class, 1);
                            vote.place = place;
                            em.persist(vote);
                        }))
                .contains("[1,39]={")
                .doesNotContain("secret");
        after(
                        "/readings",
                        em -> IntStream.range(0, MANY).forEach(n -> {
                            Instant time = Instant.parse("2026-05-01T10:00:00.123456Z");
                            Reading reading = new Reading();
                            reading.id = new ReadingId(new Sku("sku" + n), Size.M, time, Timestamp.from(time));
                            em.persist(reading);
                        }))
                .contains("sku39");
        after("/sales", em -> {
                    BilledSale sale = new BilledSale();
                    sale.invoice = em.find(Invoice.class, 0);
                    em.persist(sale);
                })
                .contains("\"total\":5");
        after("/sales", em -> em.find(Invoice.class, 0).total = 6).contains("\"total\":6");
        Fit fit = new Fit();
        fit.id = Size.XL;
        after("/fits", em -> em.persist(fit)).startsWith("{XL={");

        Coin coin = new Coin();
        coin.id = BigDecimal.ONE;
        after("/coins", em -> em.persist(coin)).startsWith("{1");
        after("/coins", em -> em.remove(em.find(Coin.class, BigDecimal.ONE))).isEqualTo("{}");
    }

    private void values() {
        Product product = new Product();
        product.setStory("long ago");
        product.setExtras(Map.of("a", 1));
        product.getLabel().words.addAll(List.of("z", "a"));
        Stream.of(Size.values()).forEach(size -> product.getStock().put(size, 1));
        after("/products", em -> em.persist(product)).contains("long ago", "{\"a\":1}", "[\"z\",\"a\"]", "\"XXL\":1");
        after("/products", em -> em.find(Product.class, 0).getLabel().words.add("m"))
                .contains("[\"z\",\"a\",\"m\"]");
        after(
                        "/products",
                        em -> em.createQuery("update Product set extras = null").executeUpdate())
                .contains("\"extras\":null");
        after("/remarks", em -> {
                    Remark remark = new Remark();
                    remark.subject = em.find(Customer.class, 1);
                    em.persist(remark);
                })
                .contains("\"subject\":1");

        app.persist(new Flag());
        awaitFresh("/flags");
        String since = app.json("/flags/_changes").get("last_seq").asString();
        app.tx(em -> em.find(Flag.class, 0).subject = em.find(Customer.class, 1));
        awaitFresh("/flags");
        softly.assertThat(app.feed(Flag.class).read(since, 10).changes()).hasSize(1);
    }

    private void scansFindNothingMore() {
        List.copyOf(clients.keySet()).forEach(this::sync);
        app.bean(FeedCatalog.class).all().forEach(feed -> app.feed(feed.type()).scan());
        clients.forEach((path, client) ->
                softly.assertThat(sync(path)).as("scan of " + path).isEmpty());
    }

    private void errorWhileLoading() {
        Knot knot = new Knot();
        knot.id = 13;
        after("/knots", em -> List.of(knot, new Knot()).forEach(em::persist)).isEqualTo("{0={\"id\":0}}");
    }

    /** The documents that a client has after this transaction. */
    private AbstractStringAssert<?> after(String path, Consumer<EntityManager> write) {
        sync(path);
        softly.assertThatCode(() -> app.tx(write)).as("write for " + path).doesNotThrowAnyException();
        sync(path);
        return softly.assertThat(clients.get(path).documents().toString()).as(path);
    }

    private List<String> sync(String path) {
        awaitFresh(path);
        return clients.computeIfAbsent(path, Mirror::new).sync(app);
    }

    private void awaitFresh(String path) {
        await(path)
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(30))
                .until(() -> app.get(path + "/_changes?limit=1")
                        .headers()
                        .firstValue("Sleep-Behind")
                        .isEmpty());
    }
}
