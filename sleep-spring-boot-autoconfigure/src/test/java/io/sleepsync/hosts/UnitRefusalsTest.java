package io.sleepsync.hosts;

import static io.sleepsync.hosts.Checks.ourTables;
import static io.sleepsync.hosts.Checks.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import io.sleepsync.DocumentMapper;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

/** Persistence units whose commits we could not see, and beans between which we would have to guess. */
class UnitRefusalsTest {

    private final Db.Instance database = Db.H2.create();

    @Test
    void jta() {
        assertThat(refusal(app(Jta.class))).contains("Dog", "JTA", "JpaTransactionManager");
        assertThat(ourTables(database)).isEmpty();
    }

    @Test
    void syncableEntitiesInTwoUnits() {
        assertThat(refusal(app(TwoUnits.class))).contains("Dog", "Folder", "different persistence units");
        assertThat(ourTables(database)).isEmpty();
    }

    @Test
    void aDataSourceThatIsNoBean() {
        assertThat(refusal(app(PrivateDataSource.class))).contains("not a bean", "@Bean");
    }

    @Test
    void twoMappersForOneEntity() {
        assertThat(refusal(app(TwoMappers.class))).contains("Dog", "shortDogs", "longDogs", "Keep one");
    }

    private TestApp.Builder app(Class<?> configuration) {
        return TestApp.on(database).withoutWeb().with(Dog.class, configuration);
    }

    private static LocalContainerEntityManagerFactoryBean unit(DataSource dataSource, Class<?> entity) {
        var unit = new LocalContainerEntityManagerFactoryBean();
        unit.setDataSource(dataSource);
        unit.setManagedTypes(PersistenceManagedTypes.of(entity.getName()));
        unit.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        return unit;
    }

    static class Jta {
        @Bean
        LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource dataSource) {
            var unit = unit(dataSource, Dog.class);
            unit.setJtaDataSource(dataSource);
            // Hibernate would need a JTA transaction manager to ask the database for these.
            unit.setJpaPropertyMap(Map.of(
                    "hibernate.boot.allow_jdbc_metadata_access",
                    "false",
                    "jakarta.persistence.database-product-name",
                    "H2"));
            return unit;
        }
    }

    static class TwoUnits {
        @Bean
        @Primary
        LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource dataSource) {
            return unit(dataSource, Dog.class);
        }

        @Bean
        LocalContainerEntityManagerFactoryBean folders(DataSource dataSource) {
            return unit(dataSource, EagerAssociationsTest.Folder.class);
        }
    }

    static class PrivateDataSource {
        @Bean
        LocalContainerEntityManagerFactoryBean entityManagerFactory(Environment settings) {
            return unit(
                    new DriverManagerDataSource(settings.getProperty("spring.datasource.url"), "sa", ""), Dog.class);
        }
    }

    static class TwoMappers {
        @Bean
        DocumentMapper<Dog> shortDogs() {
            return dog -> Map.of();
        }

        @Bean
        DocumentMapper<Dog> longDogs() {
            return dog -> dog;
        }
    }
}
