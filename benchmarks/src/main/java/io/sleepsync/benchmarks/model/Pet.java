package io.sleepsync.benchmarks.model;

import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;

/** Shows only inside its {@link Owner}. */
@Entity
@Table(indexes = @Index(columnList = "owner_id"))
public class Pet {

    @Id
    public long id;

    public String name;

    @ManyToOne(fetch = FetchType.LAZY)
    public Owner owner;
}
