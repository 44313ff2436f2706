/** Rewrites that keep a query's answer and lessen its work, one to a class. */
@NullMarked
package org.shardscope.engine.plan.read.rule;

import org.jspecify.annotations.NullMarked;
