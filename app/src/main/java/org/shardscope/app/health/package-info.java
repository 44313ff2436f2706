/** Finds what is quietly wrong in a cluster: the list of checks, their report, and the {@code health} command. */
@NullMarked
package org.shardscope.app.health;

import org.jspecify.annotations.NullMarked;
