/** All that knows Hibernate: listeners, the loader, document writing and the entity target. Internal. */
@NullMarked
package io.sleepsync.jpa;

import org.jspecify.annotations.NullMarked;
