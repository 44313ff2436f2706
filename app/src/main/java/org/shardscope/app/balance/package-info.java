/** The scheduler's screen: each shard's size and load, and a split to propose. */
@NullMarked
package org.shardscope.app.balance;

import org.jspecify.annotations.NullMarked;
