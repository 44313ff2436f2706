/** Reshard, MoveTables and the backfill of lookup vindexes, with their vtctld calls. */
@NullMarked
package org.shardscope.engine.control.workflow;

import org.jspecify.annotations.NullMarked;
