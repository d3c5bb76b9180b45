package io.sleepsync.feed;

import io.sleepsync.Syncable;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.math.BigDecimal;
import org.hibernate.annotations.DynamicUpdate;

@Entity
@Syncable
@DynamicUpdate
public class Dog {

    @Id
    public long id;

    @Column(length = 3_000_000)
    public String name;

    public int age;
    public BigDecimal price;

    protected Dog() {}

    Dog(long id, String name) {
        this.id = id;
        this.name = name;
    }
}
