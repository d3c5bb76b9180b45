package io.sleepsync.autoconfigure;

import io.sleepsync.store.Database;
import io.sleepsync.store.FeedCatalog;
import io.sleepsync.store.Heads;
import io.sleepsync.web.AppRoutes;
import io.sleepsync.web.BrokenTransfers;
import io.sleepsync.web.Exchanges;
import io.sleepsync.web.FeedCors;
import io.sleepsync.web.FeedOpenApi;
import io.sleepsync.web.FeedResponses;
import io.sleepsync.web.FeedRoutes;
import io.sleepsync.web.ReplicationSource;
import io.sleepsync.web.RouteFilter;
import io.sleepsync.web.RoutePrecedence;
import io.sleepsync.web.Routes;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletContext;
import java.util.EnumSet;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.function.RouterFunction;

/** Serves the feeds through the app's Spring MVC. */
@AutoConfiguration(
        afterName = {
            "io.sleepsync.autoconfigure.SleepAutoConfiguration",
            "org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration"
        })
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnClass(DispatcherServlet.class)
@ConditionalOnBean(value = Database.class, name = "requestMappingHandlerMapping")
@EnableConfigurationProperties(WebProperties.class)
public final class SleepWebAutoConfiguration {

    private static final int DEFAULT_SECURITY_ORDER = -100;

    @Bean
    AppRoutes sleepAppRoutes(ApplicationContext context) {
        return new AppRoutes(context);
    }

    @Bean
    Routes sleepRoutes(ApplicationContext context, AppRoutes app) {
        return new Routes(context, app);
    }

    /** Just before Spring Security, wherever the app has put that. */
    @Bean
    FilterRegistrationBean<RouteFilter> sleepRouteFilter(Routes routes, AppRoutes app, Environment environment) {
        FilterRegistrationBean<RouteFilter> filter = new FilterRegistrationBean<>(new RouteFilter(routes, app));
        int security = environment.getProperty("spring.security.filter.order", Integer.class, DEFAULT_SECURITY_ORDER);
        filter.setOrder(Math.max(security, Ordered.HIGHEST_PRECEDENCE + 1) - 1);
        return filter;
    }

    @Bean
    FilterRegistrationBean<BrokenTransfers> sleepBrokenTransfers() {
        FilterRegistrationBean<BrokenTransfers> filter = new FilterRegistrationBean<>(new BrokenTransfers());
        filter.setDispatcherTypes(EnumSet.allOf(DispatcherType.class));
        filter.setOrder(Ordered.HIGHEST_PRECEDENCE);
        return filter;
    }

    @Bean
    @ConditionalOnBean(RouterFunction.class)
    RoutePrecedence sleepRoutePrecedence(Routes routes) {
        return new RoutePrecedence(routes);
    }

    @Bean
    Exchanges sleepExchanges(WebProperties properties, ObjectProvider<ServletContext> container) {
        boolean jetty =
                container.stream().anyMatch(servlets -> servlets.getServerInfo().startsWith("jetty"));
        return new Exchanges(properties.readThreads(), properties.waitingClientLimit(jetty), jetty);
    }

    @Bean
    FeedResponses sleepFeedResponses(
            Exchanges exchanges, Routes routes, Database database, Heads heads, WebProperties properties) {
        return new FeedResponses(exchanges, routes, database, heads, properties.reauthorizeAfter());
    }

    @Bean
    FeedRoutes sleepFeedRoutes(
            ObjectProvider<FeedCatalog> catalog,
            Routes routes,
            AppRoutes app,
            FeedResponses responses,
            Database database,
            WebProperties properties,
            Environment environment) {
        ReplicationSource source =
                new ReplicationSource(responses, database, properties.revisionDepth(), properties.maxCheckpoints());
        return new FeedRoutes(catalog::getObject, routes, responses, source, new FeedCors(app, environment));
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(OpenApiCustomizer.class)
    static class Springdoc {

        @Bean
        OpenApiCustomizer sleepOpenApi(ObjectProvider<FeedCatalog> catalog) {
            return new FeedOpenApi(catalog::getObject);
        }
    }
}
