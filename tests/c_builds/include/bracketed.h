short (narrow)(void);
