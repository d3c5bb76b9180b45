package io.sleepsync.jpa;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import org.hibernate.generator.Assigned;
import org.hibernate.persister.entity.EntityPersister;
import org.springframework.aop.support.AopUtils;

/**
 * An entity's mapping with its generators taken away. Hibernate's own statements, built from this, write the id, the
 * version and the timestamps that they are given, and can be batched even under IDENTITY. No session method does so.
 * They also update an {@code @Immutable} entity, which a copy may well be.
 */
final class Ungenerated {

    private Ungenerated() {}

    static EntityPersister of(EntityPersister persister) {
        Assigned assigned = new Assigned();
        InvocationHandler handler = (proxy, method, arguments) -> switch (method.getName()) {
            case "getGenerator" -> assigned;
            case "isMutable" -> true;
            case "getInsertDelegate", "getUpdateDelegate", "getMutationDelegate" -> null;
            case "isIdentifierAssignedByInsert",
                    "isDynamicInsert",
                    "hasPreInsertGeneratedProperties",
                    "hasPreUpdateGeneratedProperties",
                    "hasInsertGeneratedProperties",
                    "hasUpdateGeneratedProperties" -> false;
            default -> AopUtils.invokeJoinpointUsingReflection(persister, method, arguments);
        };
        return (EntityPersister) Proxy.newProxyInstance(
                EntityPersister.class.getClassLoader(), new Class<?>[] {EntityPersister.class}, handler);
    }
}
