/** The one path of every action that changes a cluster: refuse, ask, log, run, log. */
@NullMarked
package org.shardscope.app.actions;

import org.jspecify.annotations.NullMarked;
