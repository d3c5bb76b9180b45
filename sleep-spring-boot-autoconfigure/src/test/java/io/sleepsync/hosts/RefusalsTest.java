package io.sleepsync.hosts;

import static io.sleepsync.hosts.Checks.ourTables;
import static io.sleepsync.hosts.Checks.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import example.misplaced.Misplaced;
import io.sleepsync.DocumentMapper;
import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.LogCapture;
import io.sleepsync.testing.TestApp;
import io.sleepsync.testing.TestApp.Feature;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.Map;
import javax.sql.DataSource;
import org.hibernate.annotations.Filter;
import org.hibernate.annotations.FilterDef;
import org.hibernate.engine.jdbc.connections.spi.AbstractDataSourceBasedMultiTenantConnectionProviderImpl;
import org.junit.jupiter.api.Test;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.boot.test.context.SpringBootTestContextBootstrapper;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Set-ups in which a feed could only be wrong stop the app, with the entity, the reason and the way out. */
class RefusalsTest {

    @Test
    void aSchemaOrDatabasePerTenant() {
        Db.Instance database = Db.H2.create();
        assertThat(refusal(app(database, Dog.class, TenantsTest.Tenants.class, ConnectionPerTenant.class)))
                .contains("Dog", "its own schema or database", "@TenantId");
        assertThat(ourTables(database)).isEmpty();
    }

    @Test
    void aRoutingDataSource() {
        Db.Instance database = Db.H2.create();
        assertThat(refusal(app(database, Dog.class, Routing.class))).contains("Dog", "AbstractRoutingDataSource");
        assertThat(ourTables(database)).isEmpty();
    }

    @Test
    void aRoutingDataSourceBehindAProxy() {
        assertThat(refusal(app(Db.H2.create(), Dog.class, Routing.class, LazyProxy.class)))
                .contains("Dog", "AbstractRoutingDataSource");
    }

    @Test
    void aTenantResolverThatThrowsOutsideARequest() {
        assertThat(refusal(app(Db.H2.create(), Dog.class, StrictTenants.class)))
                .contains("Dog", "CurrentTenantIdentifierResolver", "return null");
    }

    @Test
    void anAutoEnabledFilter() {
        assertThat(refusal(app(Db.H2.create(), Letter.class))).contains("Letter", "@Filter", "unread");
    }

    @Test
    void anotherDatabase() {
        assertThat(refusal(onHsqldb("mem:refused")))
                .contains("Dog", "H2 and PostgreSQL", "HSQL", "sleep.enabled=false");
    }

    @Test
    void butInASpringBootTestOneInMemoryOnlySwitchesTheFeedsOff() {
        try (LogCapture log = new LogCapture();
                TestApp app = onHsqldb("mem:app")
                        .properties(SpringBootTestContextBootstrapper.class.getName() + "=true")
                        .start()) {
            app.persist(new Dog(1, "Rex"));
            assertThat(app.context().getBeanDefinitionNames()).noneMatch(name -> name.contains("sleep"));
            assertThat(log.lines())
                    .filteredOn(line -> line.contains("SLEEP is off"))
                    .singleElement()
                    .asString()
                    .contains("HSQLDB");
        }
    }

    @Test
    void syncableOnAClassThatIsNoEntity() {
        assertThat(refusal(app(Db.H2.create(), Misplaced.Cat.class))).contains("Animal", "no entity", "@Entity");
    }

    @Test
    void aRecordComponentThatNamesNoAttribute() {
        assertThat(refusal(app(Db.H2.create(), Typo.class))).contains("Typo", "TypoView.nmae", "DocumentMapper");
    }

    @Test
    void aMapperForAnEntityThatIsNotSyncable() {
        assertThat(refusal(app(Db.H2.create(), Clinic.Remark.class, StrayMapper.class)))
                .contains("remarkDocuments", "@Syncable");
    }

    @Test
    void switchedOffItLeavesNoTrace() {
        try (TestApp app = TestApp.on(Db.H2)
                .with(Dog.class)
                .features(Feature.ACTUATOR)
                .properties("sleep.enabled=false")
                .start()) {
            app.persist(new Dog(1, "Rex"));
            assertThat(app.get("/dogs/_changes").statusCode()).isEqualTo(404);
            assertThat(ourTables(app.database())).isEmpty();
            assertThat(AopUtils.isAopProxy(app.bean(DataSource.class))).isFalse();
            assertThat(app.context().getBeanDefinitionNames())
                    .noneMatch(name -> name.contains("sleep") || name.contains("ChangeFeed"));
        }
    }

    private static TestApp.Builder app(Db.Instance database, Class<?>... classes) {
        return TestApp.on(database).withoutWeb().with(classes);
    }

    private static TestApp.Builder onHsqldb(String name) {
        return app(Db.H2.create(), Dog.class).properties("spring.datasource.url=jdbc:hsqldb:" + name);
    }

    static class ConnectionPerTenant extends AbstractDataSourceBasedMultiTenantConnectionProviderImpl<String>
            implements HibernatePropertiesCustomizer {
        private static final long serialVersionUID = 1L;

        @Autowired
        transient DataSource dataSource;

        @Override
        protected DataSource selectAnyDataSource() {
            return dataSource;
        }

        @Override
        protected DataSource selectDataSource(String tenant) {
            return dataSource;
        }

        @Override
        public void customize(Map<String, Object> properties) {
            properties.put("hibernate.multi_tenant_connection_provider", this);
        }
    }

    static class StrictTenants extends TenantsTest.Tenants {
        @Override
        public String resolveCurrentTenantIdentifier() {
            throw new IllegalStateException("No request");
        }
    }

    /** Not public, like most in real apps. */
    static class Routing extends AbstractRoutingDataSource {
        Routing(Environment settings) {
            setTargetDataSources(Map.of());
            setDefaultTargetDataSource(
                    new DriverManagerDataSource(settings.getProperty("spring.datasource.url"), "sa", ""));
        }

        @Override
        protected Object determineCurrentLookupKey() {
            return null;
        }
    }

    static class LazyProxy {
        @Bean
        @Primary
        DataSource lazy(Routing routing) {
            return new LazyConnectionDataSourceProxy(routing);
        }
    }

    @Entity(name = "Letter")
    @FilterDef(name = "unread", defaultCondition = "seen = false", autoEnabled = true)
    @Filter(name = "unread")
    @Syncable
    static class Letter {
        @Id
        long id;

        boolean seen;
    }

    record TypoView(String nmae) {}

    @Entity(name = "Typo")
    @Syncable(document = TypoView.class)
    static class Typo {
        @Id
        long id;

        String name;
    }

    static class StrayMapper {
        @Bean
        DocumentMapper<Clinic.Remark> remarkDocuments() {
            return remark -> Map.of();
        }
    }
}
