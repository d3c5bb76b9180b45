package io.sleepsync.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefaultPathsTest {

    @ParameterizedTest
    @CsvSource({
        "Dog,/dogs",
        "PetType,/pet-types",
        "Category,/categories",
        "Address,/addresses",
        "OrderStatus,/order-statuses",
        "Child,/children",
        "Todo,/todos",
        "Hero,/heroes",
        "Person,/people",
        "APIKey,/api-keys"
    })
    void theDefaultIsTheUsualPlural(String entity, String path) {
        assertThat(DefaultPaths.of(entity)).startsWith(path);
    }

    @Test
    void otherPluralsFollow() {
        assertThat(DefaultPaths.of("Person")).containsExactly("/people", "/persons");
        assertThat(DefaultPaths.of("Memo")).containsExactly("/memos", "/memoes");
    }
}
