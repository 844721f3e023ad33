extern int tab[];
extern signed (tab)[4];
