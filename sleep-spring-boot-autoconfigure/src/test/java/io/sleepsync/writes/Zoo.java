package io.sleepsync.writes;

import io.sleepsync.Syncable;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OneToOne;
import jakarta.persistence.SecondaryTable;
import jakarta.persistence.Version;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.hibernate.annotations.OnDelete;
import org.hibernate.annotations.OnDeleteAction;
import org.hibernate.annotations.SQLDelete;
import org.hibernate.annotations.SQLRestriction;
import org.hibernate.annotations.SoftDelete;

/** One entity for each way of mapping that changes how a write looks. */
final class Zoo {

    private Zoo() {}

    /** Not syncable, but its deletes cascade into feeds. */
    @Entity(name = "Park")
    public static class Park {
        @Id
        public long id;
    }

    @Entity(name = "Keeper")
    @Syncable
    public static class Keeper {
        @Id
        public long id;

        public String name;

        @ManyToOne
        @OnDelete(action = OnDeleteAction.CASCADE)
        public Park park;

        @OneToMany(mappedBy = "keeper", cascade = CascadeType.ALL, orphanRemoval = true)
        public List<Cat> cats = new ArrayList<>();

        @OneToMany
        @JoinColumn(name = "keeper_id")
        public Set<Tool> tools = new HashSet<>();

        @OneToOne(mappedBy = "keeper")
        public Badge badge;
    }

    @Entity(name = "Tool")
    public static class Tool {
        @Id
        public long id;
    }

    @Entity(name = "Badge")
    public static class Badge {
        @Id
        public long id;

        @OneToOne
        public Keeper keeper;
    }

    @Entity(name = "Cat")
    @Syncable
    @SecondaryTable(name = "cat_notes")
    public static class Cat {
        @Id
        public long id;

        public String name;

        @Column(table = "cat_notes")
        public String notes;

        @ManyToOne
        @OnDelete(action = OnDeleteAction.SET_NULL)
        public Keeper keeper;

        @ElementCollection(fetch = FetchType.EAGER)
        public Set<String> tags = new HashSet<>();

        @ManyToMany
        public Set<Toy> toys = new HashSet<>();
    }

    @Entity(name = "Toy")
    @Syncable
    public static class Toy {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        public Long id;

        public String name;

        @Version
        public int version;
    }

    @Entity(name = "Ghost")
    @Syncable
    @SoftDelete
    public static class Ghost {
        @Id
        public UUID id;

        public String name;
    }

    @Entity(name = "Memo")
    @Syncable
    @SQLDelete(sql = "update memo set gone = true where id = ?")
    @SQLRestriction("gone = false")
    public static class Memo {
        @Id
        public String id;

        public boolean gone;
    }

    @Entity(name = "Bird")
    @Syncable
    @Inheritance(strategy = InheritanceType.JOINED)
    public static class Bird {
        @Id
        public long id;

        public String name;
    }

    @Entity(name = "Parrot")
    public static class Parrot extends Bird {
        public int words;
    }

    @Entity(name = "Snake")
    @Syncable
    public abstract static class Snake {
        @Id
        public long id;
    }

    @Entity(name = "Cobra")
    @Syncable
    public static class Cobra extends Snake {
        public Integer venom;
    }

    @Entity(name = "Python")
    public static class Python extends Snake {
        public Integer metres;
    }

    @Entity(name = "Frog")
    @Syncable
    @Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
    public abstract static class Frog {
        @Id
        public long id;
    }

    @Entity(name = "Toad")
    public static class Toad extends Frog {
        public int warts;
    }

    @Embeddable
    public record CageId(String zone, int place) implements Serializable {}

    @Entity(name = "Cage")
    @Syncable
    public static class Cage {
        @EmbeddedId
        public CageId id;

        public int width;
    }

    public record MealId(long cat, String slot) implements Serializable {}

    @Entity(name = "Meal")
    @Syncable
    @IdClass(MealId.class)
    public static class Meal {
        @Id
        public String slot;

        @Id
        public long cat;

        public int grams;
    }
}
