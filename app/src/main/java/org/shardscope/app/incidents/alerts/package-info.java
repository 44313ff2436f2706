/** Notices blockers, long transactions and load far over its usual level. */
@NullMarked
package org.shardscope.app.incidents.alerts;

import org.jspecify.annotations.NullMarked;
