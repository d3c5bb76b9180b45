package io.sleepsync.writes;

import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import io.sleepsync.writes.Zoo.Badge;
import io.sleepsync.writes.Zoo.Cage;
import io.sleepsync.writes.Zoo.CageId;
import io.sleepsync.writes.Zoo.Cat;
import io.sleepsync.writes.Zoo.Cobra;
import io.sleepsync.writes.Zoo.Ghost;
import io.sleepsync.writes.Zoo.Keeper;
import io.sleepsync.writes.Zoo.Meal;
import io.sleepsync.writes.Zoo.MealId;
import io.sleepsync.writes.Zoo.Memo;
import io.sleepsync.writes.Zoo.Park;
import io.sleepsync.writes.Zoo.Parrot;
import io.sleepsync.writes.Zoo.Python;
import io.sleepsync.writes.Zoo.Toad;
import io.sleepsync.writes.Zoo.Tool;
import io.sleepsync.writes.Zoo.Toy;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.LockModeType;
import jakarta.transaction.Synchronization;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.StatelessSession;
import org.hibernate.engine.spi.SessionImplementor;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Every way of writing, as steps that build on each other. Each of them changes some feed. */
final class WritePaths {

    /** @param exact whether it must be seen without a scan, even with no triggers */
    record Path(String name, boolean exact, Consumer<TestApp> write) {}

    private static final UUID GHOST = UUID.fromString("00000000-0000-0000-0000-00000000000a");
    private static final CageId CAGE = new CageId("north \"1\"", 4);

    private final List<Path> paths = new ArrayList<>();

    static List<Path> all() {
        WritePaths all = new WritePaths();
        all.entities();
        all.mappings();
        all.transactions();
        all.statements();
        all.cascades();
        return all.paths;
    }

    private void entities() {
        exact("persist with cascade", em -> {
            Park park = new Park();
            park.id = 1;
            em.persist(park);
            for (long id = 1; id <= 3; id++) {
                Keeper keeper = new Keeper();
                keeper.id = id;
                keeper.park = id == 3 ? park : null;
                for (long cat = id * 10; cat < id * 10 + 4; cat++) {
                    keeper.cats.add(cat(cat, keeper));
                }
                Tool tool = new Tool();
                tool.id = id;
                em.persist(tool);
                keeper.tools.add(tool);
                em.persist(keeper);
            }
        });
        exact("identity ids", em -> List.of(new Toy(), new Toy(), new Toy()).forEach(em::persist));
        exact("dirty update", em -> em.find(Cat.class, 10L).name = "Tom");
        exact("merge", em -> em.merge(cat(11, em.find(Keeper.class, 2L))));
        exact("secondary table", em -> em.find(Cat.class, 10L).notes = "bites");
        exact("element collection", em -> em.find(Cat.class, 10L).tags.addAll(List.of("b", "a")));
        exact(
                "many-to-many",
                em -> em.find(Cat.class, 10L).toys.addAll(List.of(em.find(Toy.class, 2L), em.find(Toy.class, 1L))));
        exact("collection replaced", em -> em.find(Cat.class, 10L).tags = new HashSet<>(List.of("c", "d")));
        exact("orphan removal", em -> em.find(Keeper.class, 1L).cats.removeIf(cat -> cat.id == 12));
        exact("remove of a proxy", em -> em.remove(em.getReference(Cat.class, 13L)));
        exact("inverse one-to-one set", em -> {
            Badge badge = new Badge();
            badge.id = 7;
            badge.keeper = em.find(Keeper.class, 1L);
            em.persist(badge);
        });
        exact("inverse one-to-one moved", em -> em.find(Badge.class, 7L).keeper = em.find(Keeper.class, 2L));
        inTx(
                "child taken from another owner",
                em -> em.find(Keeper.class, 1L).tools.add(em.find(Tool.class, 2L)));
        inTx("child of a unidirectional collection deleted", em -> em.remove(em.find(Tool.class, 3L)));
        inTx("optimistic forced increment", em -> em.find(Toy.class, 1L, LockModeType.OPTIMISTIC_FORCE_INCREMENT));
        inTx("pessimistic forced increment", em -> em.find(Toy.class, 1L, LockModeType.PESSIMISTIC_FORCE_INCREMENT));
    }

    private void mappings() {
        exact("inserts of every mapping", em -> {
            Ghost ghost = new Ghost();
            ghost.id = GHOST;
            Memo memo = new Memo();
            memo.id = "a/b ü";
            Parrot parrot = new Parrot();
            parrot.id = 1;
            Cobra cobra = new Cobra();
            cobra.id = 1;
            Python python = new Python();
            python.id = 2;
            Toad toad = new Toad();
            toad.id = 1;
            Cage cage = new Cage();
            cage.id = CAGE;
            List.of(ghost, memo, parrot, cobra, python, toad, cage, meal(1), meal(2))
                    .forEach(em::persist);
        });
        exact("joined subclass", em -> em.find(Parrot.class, 1L).words = 3);
        exact("single table", em -> em.find(Python.class, 2L).metres = 3);
        exact("table per class", em -> em.find(Toad.class, 1L).warts = 3);
        exact("@EmbeddedId", em -> em.find(Cage.class, CAGE).width = 3);
        exact("@IdClass", em -> em.find(Meal.class, new MealId(1, "noon")).grams = 3);
        exact("@SoftDelete", em -> em.remove(em.find(Ghost.class, GHOST)));
        sql("restore after @SoftDelete", "update ghost set deleted = false");
        exact("@SQLDelete", em -> em.remove(em.find(Memo.class, "a/b ü")));
        sql("restore after @SQLDelete", "update memo set gone = false");
        exact("hidden by hand", em -> em.find(Memo.class, "a/b ü").gone = true);
        jpql("bulk update of a joined subclass", "update Parrot set words = 9, name = 'Polly'");
        jpql("bulk update of table per class", "update Toad set warts = 9");
        jpql("bulk update with @EmbeddedId", "update Cage set width = 9");
        jpql("bulk delete with @IdClass", "delete from Meal where cat = 2");
        jpql("bulk soft delete", "delete from Ghost");
        jpql("bulk delete in a single table", "delete from Python");
        exact(
                "deletes in hierarchies",
                em -> List.of(em.find(Cobra.class, 1L), em.find(Toad.class, 1L)).forEach(em::remove));
        jpql("bulk delete of joined tables", "delete from Bird");
    }

    private void transactions() {
        stateless("stateless insert", session -> session.insert(meal(5)));
        stateless("stateless update with a collection", session -> {
            Cat cat = cat(20, null);
            cat.tags.add("stateless");
            session.update(cat);
        });
        stateless("stateless upsert", session -> session.upsert(meal(6)));
        stateless("stateless delete", session -> session.delete(meal(5)));
        paths.add(new Path("stateless batch with auto-commit", false, app -> {
            try (StatelessSession session = sessions(app).openStatelessSession()) {
                session.insertMultiple(List.of(meal(7), meal(8)));
            }
        }));
        paths.add(new Path("REQUIRES_NEW inside a rollback", true, app -> {
            TransactionTemplate outer = new TransactionTemplate(app.bean(PlatformTransactionManager.class));
            TransactionTemplate inner = new TransactionTemplate(app.bean(PlatformTransactionManager.class));
            inner.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
            outer.executeWithoutResult(status -> {
                app.tx(em -> {
                    em.persist(meal(9));
                    em.flush();
                });
                inner.executeWithoutResult(nested -> app.persist(meal(10)));
                status.setRollbackOnly();
            });
        }));
        exact(
                "before-commit callback",
                em -> TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void beforeCommit(boolean readOnly) {
                        em.persist(meal(11));
                    }
                }));
        exact("flush from Hibernate's last callback", em -> {
            Session session = em.unwrap(SessionImplementor.class);
            session.getTransaction().registerSynchronization(new Synchronization() {
                @Override
                public void beforeCompletion() {
                    session.persist(meal(12));
                    session.flush();
                }

                @Override
                public void afterCompletion(int status) {}
            });
        });
    }

    private void statements() {
        jpql("JPQL update", "update Cat set name = 'bulk' where id > 21");
        jpql("insert-select", "insert into Meal (cat, slot, grams) select id, 'night', 1 from Cat");
        inTx("Criteria update", em -> {
            var update = em.getCriteriaBuilder().createCriteriaUpdate(Keeper.class);
            update.from(Keeper.class);
            em.createQuery(update.set("name", "criteria")).executeUpdate();
        });
        inTx(
                "native query",
                em -> em.createNativeQuery("/* note */ UPDATE public.cat SET name = 'native' WHERE id = 10")
                        .executeUpdate());
        inTx(
                "doWork",
                em -> em.unwrap(Session.class).doWork(connection -> {
                    try (var statement = connection.createStatement()) {
                        statement.addBatch("update cat_notes set notes = 'calm'");
                        statement.executeBatch();
                    }
                }));
        paths.add(new Path(
                "the very SQL of an entity delete",
                false,
                app -> app.tx(em -> app.jdbc().update("delete from toy where id=? and version=?", 3, 0))));
        paths.add(new Path(
                "JdbcClient",
                false,
                app -> app.bean(JdbcClient.class)
                        .sql("update keeper set name = ? where id = 1")
                        .param("client")
                        .update()));
        paths.add(new Path(
                "JdbcTemplate batch",
                false,
                app -> app.jdbc()
                        .batchUpdate(
                                "insert into cat_tags (cat_id, tags) values (?, ?)",
                                List.of(new Object[] {21, "x"}, new Object[] {22, "y"}))));
        paths.add(
                new Path(
                        "a write inside a query",
                        false,
                        app -> app.jdbc()
                                .queryForList(
                                        app.database().kind() == Db.H2
                                                ? "select id from final table (update cat set name = 'inner' where id = 21)"
                                                : "with changed as (update cat set name = 'inner' where id = 21 returning id) select id from changed")));
        sql("two statements", "update park set id = id where id = 0; update cat set name = 'second' where id = 22");
        sql("join table", "delete from cat_toys where toys_id = 1");
        sql(
                "merge statement",
                "merge into meal m using (select 1 as c) s on m.cat = s.c when matched then update set grams = 77");
        sql("changed primary key", "update cage set place = 5");
        inTx("deleteAllInBatch", em -> new SimpleJpaRepository<>(Cage.class, em).deleteAllInBatch());
        sql("TRUNCATE", "truncate table meal");
    }

    private void cascades() {
        inTx("entity delete that cascades and then sets null", em -> em.remove(em.find(Park.class, 1L)));
        sql(
                "SQL delete that sets null",
                "delete from badge; update tool set keeper_id = null; delete from keeper where id = 2");
        inTx("remove with cascade", em -> em.remove(em.find(Keeper.class, 1L)));
    }

    private void exact(String name, Consumer<EntityManager> work) {
        paths.add(new Path(name, true, app -> app.tx(work)));
    }

    private void inTx(String name, Consumer<EntityManager> work) {
        paths.add(new Path(name, false, app -> app.tx(work)));
    }

    private void jpql(String name, String statement) {
        inTx(name, em -> em.createQuery(statement).executeUpdate());
    }

    private void sql(String name, String statement) {
        paths.add(new Path(name, false, app -> app.jdbc().execute(statement)));
    }

    private void stateless(String name, Consumer<StatelessSession> work) {
        paths.add(new Path(name, true, app -> sessions(app).inStatelessTransaction(work)));
    }

    private static SessionFactory sessions(TestApp app) {
        return app.bean(EntityManagerFactory.class).unwrap(SessionFactory.class);
    }

    private static Cat cat(long id, Keeper keeper) {
        Cat cat = new Cat();
        cat.id = id;
        cat.keeper = keeper;
        return cat;
    }

    private static Meal meal(long cat) {
        Meal meal = new Meal();
        meal.cat = cat;
        meal.slot = "noon";
        return meal;
    }
}
