<doxygenlayout version="1.0">
  <navindex>
    <tab type="mainpage" title="dstl"/>
    <tab type="pages" title="Manual"/>
    <tab type="modules" title="Reference" intro="Every public name, by topic, with the headers to include."/>
    <tab type="namespacelist" title="Namespaces"/>
    <tab type="classlist" title="Classes"/>
  </navindex>
</doxygenlayout>
