package io.sleepsync.jpa;

import io.sleepsync.store.Partitioning;
import io.sleepsync.store.SetupException;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.hibernate.annotations.TenantId;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.CompositeIdentifierMapping;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.jspecify.annotations.Nullable;

/** Tells which partition a row is in, from its tenant and the attributes that the path's variables name. */
final class Partitioner {

    private record Source(AttributeMapping mapping, Function<Object, @Nullable Object> read) {}

    private static final Pattern VARIABLE = Pattern.compile("\\{([^{}]*)}");

    private final Partitioning partitioning;
    private final @Nullable Source tenant;
    private final List<Source> sources = new ArrayList<>();

    Partitioner(Node root, String path, Sessions sessions) {
        List<Source> candidates = candidates(root.type);
        this.tenant =
                candidates.stream().filter(Partitioner::isTenant).findFirst().orElse(null);
        List<String> variables =
                VARIABLE.matcher(path).results().map(match -> match.group(1)).toList();
        CurrentTenantIdentifierResolver<Object> resolver = sessions.factory.getCurrentTenantIdentifierResolver();
        if (tenant != null) {
            if (resolver == null) {
                throw new SetupException(
                        root.javaType().getSimpleName()
                                + " has a @TenantId, but nothing tells the tenant of a request.",
                        "Give Hibernate a CurrentTenantIdentifierResolver.");
            }
            sources.add(tenant);
        }
        for (String variable : variables) {
            sources.add(candidates.stream()
                    .filter(source -> source.mapping().getAttributeName().equals(variable))
                    .findFirst()
                    .orElseThrow(() -> new SetupException(
                            "The path " + path + " of " + root.javaType().getSimpleName() + " has the variable {"
                                    + variable + "}, which names no attribute that rows can be partitioned by.",
                            "Name one of "
                                    + candidates.stream()
                                            .map(source -> source.mapping().getAttributeName())
                                            .toList() + ".")));
            Attribute association = root.attribute(variable);
            if (association != null) {
                root.use(association);
            }
        }
        this.partitioning = new Partitioning(
                variables, tenant == null || resolver == null ? null : resolver::resolveCurrentTenantIdentifier);
    }

    static boolean hasTenant(EntityMappingType type) {
        return candidates(type).stream().anyMatch(Partitioner::isTenant);
    }

    boolean hasTenant() {
        return tenant != null;
    }

    Partitioning partitioning() {
        return partitioning;
    }

    @Nullable
    Object tenantOf(Object entity) {
        return tenant == null ? null : tenant.read().apply(entity);
    }

    /** Null if a value is missing: such a row is in no partition. */
    @Nullable
    String partitionOf(Object entity) {
        List<String> values = new ArrayList<>(sources.size());
        for (Source source : sources) {
            Object value = source.read().apply(entity);
            if (value == null) {
                return null;
            }
            values.add(
                    source.mapping() instanceof EntityAssociationMapping association
                            ? IdCodec.of(association.getAssociatedEntityMappingType())
                                    .format(Entities.idOf(association.getAssociatedEntityMappingType(), value))
                            : Partitioning.text(value));
        }
        return Partitioning.key(values);
    }

    @Override
    public String toString() {
        return sources.isEmpty()
                ? "none"
                : String.join(
                        ", ",
                        sources.stream()
                                .map(source -> source.mapping().getAttributeName())
                                .toList());
    }

    private static List<Source> candidates(EntityMappingType type) {
        List<Source> all = new ArrayList<>();
        type.forEachAttributeMapping(mapping -> all.add(new Source(mapping, mapping::getValue)));
        if (type.getIdentifierMapping() instanceof CompositeIdentifierMapping id) {
            id.getPartMappingType()
                    .forEachAttributeMapping(mapping -> all.add(new Source(
                            mapping,
                            entity -> mapping.getValue(id.isVirtual() ? entity : Entities.idOf(type, entity)))));
        }
        all.removeIf(source -> !(source.mapping() instanceof BasicValuedModelPart
                || source.mapping() instanceof EntityAssociationMapping));
        return all;
    }

    private static boolean isTenant(Source source) {
        return source.mapping().getPropertyAccess().getGetter().getMember() instanceof AnnotatedElement member
                && member.isAnnotationPresent(TenantId.class);
    }
}
