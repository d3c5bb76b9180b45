/** The follower loop, with its sources and targets. Internal. */
@NullMarked
package io.sleepsync.follow;

import org.jspecify.annotations.NullMarked;
