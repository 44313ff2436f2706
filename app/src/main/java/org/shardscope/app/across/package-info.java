/** Queries that join tables of several connections, on a private server that gets each one's part. */
@NullMarked
package org.shardscope.app.across;

import org.jspecify.annotations.NullMarked;
