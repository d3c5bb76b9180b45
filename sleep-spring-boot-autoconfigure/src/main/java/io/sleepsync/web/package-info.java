/** Routes, waiting clients and access rules. Internal. */
@NullMarked
package io.sleepsync.web;

import org.jspecify.annotations.NullMarked;
