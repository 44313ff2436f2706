/** Judges a whole run of statements for Vitess, from a file or as a gateway gets them. */
@NullMarked
package org.shardscope.engine.plan.check;

import org.jspecify.annotations.NullMarked;
