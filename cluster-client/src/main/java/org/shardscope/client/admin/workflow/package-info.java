/** Reshards, table moves and vindex backfills, and the VDiffs that check them. */
@NullMarked
package org.shardscope.client.admin.workflow;

import org.jspecify.annotations.NullMarked;
