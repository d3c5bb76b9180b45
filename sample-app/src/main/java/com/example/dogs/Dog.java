package com.example.dogs;

import io.sleepsync.Syncable;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;

@Entity
@Syncable
public class Dog {

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private Long id;

    private String name;
    private String breed;
    private Integer age;

    @ManyToOne
    private Owner owner;

    protected Dog() {}

    Dog(String name, String breed, Integer age, Owner owner) {
        update(name, breed, age, owner);
    }

    final void update(String name, String breed, Integer age, Owner owner) {
        this.name = name;
        this.breed = breed;
        this.age = age;
        this.owner = owner;
    }

    public Long getId() {
        return id;
    }

    public String getName() {
        return name;
    }

    public String getBreed() {
        return breed;
    }

    public Integer getAge() {
        return age;
    }

    public Owner getOwner() {
        return owner;
    }
}
