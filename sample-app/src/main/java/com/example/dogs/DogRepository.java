package com.example.dogs;

import org.springframework.data.jpa.repository.JpaRepository;

interface DogRepository extends JpaRepository<Dog, Long> {

    boolean existsByOwnerId(long ownerId);
}
