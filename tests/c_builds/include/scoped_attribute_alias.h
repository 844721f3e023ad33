extern int first[2], second[2];
[[gnu::alias("first")]] extern signed (second)[2];
