/** A client's character sets, and the conversion between them and the servers'. */
@NullMarked
package org.shardscope.engine.gateway.session.charset;

import org.jspecify.annotations.NullMarked;
