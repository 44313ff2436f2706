/** Plans INSERT, REPLACE, UPDATE, DELETE and reads of sequences. */
@NullMarked
package org.shardscope.engine.plan.write;

import org.jspecify.annotations.NullMarked;
