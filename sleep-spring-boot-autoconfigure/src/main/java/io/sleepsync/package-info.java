/** The public API. Every package below this one is internal and may change in any release. */
@NullMarked
package io.sleepsync;

import org.jspecify.annotations.NullMarked;
