package io.sleepsync.faults;

import com.zaxxer.hikari.HikariDataSource;
import io.sleepsync.faults.Model.AnyDog;
import io.sleepsync.faults.Model.Cat;
import io.sleepsync.faults.Model.Kennel;
import io.sleepsync.faults.Model.NewDog;
import io.sleepsync.faults.Model.OldDog;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.Query;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** The app that the fault test runs in processes of its own. It writes what it is told to. */
@RestController
public class FaultApp {

    private static final long FIRST_LASTING_ID = 1_000_000;
    private static final int BATCH_ROWS = 50;

    private final JdbcTemplate jdbc;
    private final HikariDataSource pool;

    @PersistenceContext
    private EntityManager entities;

    FaultApp(JdbcTemplate jdbc, HikariDataSource pool) {
        this.jdbc = jdbc;
        this.pool = pool;
    }

    /** Takes the database's URL, whether this is the new version, and then properties. */
    public static void main(String[] arguments) {
        TestApp.Builder app = TestApp.on(new Db.Instance(Db.POSTGRES, arguments[0], "postgres"))
                .with(FaultApp.class, Kennel.class)
                .properties(Arrays.copyOfRange(arguments, 2, arguments.length));
        (Boolean.parseBoolean(arguments[1]) ? app.with(NewDog.class, Cat.class) : app.with(OldDog.class)).start();
    }

    @PostMapping("/write")
    @Transactional
    public void write(Write kind, long stamp, long from) throws InterruptedException {
        Write.limitLockWaits(jdbc);
        int rows = switch (kind) {
            case INSERT_ONCE, SLOW_COMMIT -> insert(FIRST_LASTING_ID + stamp, stamp, null);
            case ONE_ENTITY -> save(from, stamp);
            case ENTITY_BATCH -> update(from, stamp);
            case ENTITY_DELETE -> delete(from);
            case BULK_JPQL ->
                bulk(entities.createQuery("update Dog set stamp = ?1 where id between ?2 and ?3"), stamp, from);
            case NATIVE_SQL ->
                bulk(entities.createNativeQuery("update dog set stamp = ?1 where id between ?2 and ?3"), stamp, from);
            case JDBC_TEMPLATE -> Write.upsert(jdbc, stamp, from);
            case CASCADE -> rebuildKennel(from % Model.KENNELS);
            case NEW_FEED -> isNew() ? insertCat(stamp) : 0;
            case ROLLED_BACK -> insert(-stamp, stamp, null) + update(from, stamp);
            case OTHER_PROGRAM -> throw new IllegalArgumentException("This is the app");
        };
        entities.flush();
        kind.record(jdbc, stamp, rows);
        if (kind == Write.SLOW_COMMIT || kind == Write.ROLLED_BACK) {
            Thread.sleep(from % 100);
        }
        if (kind == Write.ROLLED_BACK) {
            TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
        }
    }

    /** Holds every connection for longer than anybody may wait for one. */
    @PostMapping("/exhaust-pool")
    public void exhaustPool() throws SQLException, InterruptedException {
        long patience = pool.getConnectionTimeout();
        pool.setConnectionTimeout(250);
        List<Connection> held = new ArrayList<>();
        try {
            while (held.size() < pool.getMaximumPoolSize()) {
                try {
                    held.add(pool.getConnection());
                } catch (SQLTransientConnectionException busy) {
                    Thread.sleep(10);
                }
            }
            Thread.sleep(600);
        } finally {
            pool.setConnectionTimeout(patience);
            for (Connection connection : held) {
                connection.close();
            }
        }
    }

    /** Writes deadlock and lose their connections all the time, which is not worth a stack trace. */
    @ExceptionHandler
    @ResponseStatus(HttpStatus.CONFLICT)
    String failed(RuntimeException failure) {
        return failure.toString();
    }

    private int save(long id, long stamp) {
        List<AnyDog> found = dogs(id, 1);
        found.forEach(dog -> dog.write(stamp));
        return found.isEmpty() ? insert(id, stamp, entities.getReference(Kennel.class, id % Model.KENNELS)) : 1;
    }

    private int insert(long id, long stamp, Kennel kennel) {
        AnyDog dog = isNew() ? new NewDog() : new OldDog();
        dog.id = id;
        dog.kennel = kennel;
        dog.write(stamp);
        entities.persist(dog);
        return 1;
    }

    private int insertCat(long stamp) {
        Cat cat = new Cat();
        cat.id = stamp;
        cat.stamp = stamp;
        entities.persist(cat);
        return 1;
    }

    private int update(long from, long stamp) {
        List<AnyDog> dogs = dogs(from, BATCH_ROWS);
        dogs.forEach(dog -> dog.write(stamp));
        return dogs.size();
    }

    private int delete(long from) {
        List<AnyDog> dogs = dogs(from, 5);
        dogs.forEach(entities::remove);
        return dogs.size();
    }

    private static int bulk(Query update, long stamp, long from) {
        return update.setParameter(1, stamp)
                .setParameter(2, from)
                .setParameter(3, from + Write.BULK_ROWS - 1)
                .executeUpdate();
    }

    private int rebuildKennel(long id) {
        int dogs = jdbc.queryForList("select id from dog where kennel_id = ? order by id for update", id)
                .size();
        entities.remove(entities.find(Kennel.class, id));
        entities.flush();
        Kennel kennel = new Kennel();
        kennel.id = id;
        entities.persist(kennel);
        return dogs;
    }

    private List<AnyDog> dogs(long from, int count) {
        return entities.createQuery("from Dog where id between ?1 and ?2 order by id", AnyDog.class)
                .setParameter(1, from)
                .setParameter(2, from + count - 1)
                .getResultList();
    }

    private boolean isNew() {
        return entities.getMetamodel().getEntities().stream().anyMatch(type -> type.getJavaType() == Cat.class);
    }
}
